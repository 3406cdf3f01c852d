"""A course's own pages, on which its teachers write it by hand and review drafts."""
