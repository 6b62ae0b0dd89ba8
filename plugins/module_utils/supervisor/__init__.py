"""The detached program that runs a build: attempts, watching and retries."""
