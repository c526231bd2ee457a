"""chosen"""
