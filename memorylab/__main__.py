from memorylab.cli import main

main(prog_name="memorylab")
