"""What reads and writes rows for the actions, the admin pages and the commands."""
