"""What each field is called."""
