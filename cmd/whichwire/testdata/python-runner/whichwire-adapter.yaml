name: example-runner
language: example
run: [python3, runner.py]
