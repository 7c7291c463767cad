"""Running students' programs, and marking what they print. This is no sandbox."""
