from icimark.cli import main

main()
