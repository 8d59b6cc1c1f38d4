"""`brain ui`: a web page on the `Brain` object. Each view is a module here, with a template of the same name."""
