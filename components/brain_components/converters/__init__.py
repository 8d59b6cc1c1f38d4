"""Components that turn PDFs, pictures, Office files, web pages and tables into Markdown documents."""
