"""biology"""
