"""`dyadflow review`: a page on which events are checked and corrected, and the server behind it."""
