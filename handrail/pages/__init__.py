"""The pages that every workbench shares. docs/developers/building-a-page.md is the guide."""
