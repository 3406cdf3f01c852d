"""Reading and writing rows and events for the actions."""
