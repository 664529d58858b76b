"""What each rule does: files in, the method, a file out. Each module has one function, `run`."""
