"""From a word's uses to its vectors, its test and its place. Builds and questions share it."""
