"""The pages, forms and downloads of a rota."""
