from symdiscrim.cli import main

main()
