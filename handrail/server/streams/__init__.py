"""Server-sent events: one stream for a browser, which only tells its pages to look again."""
