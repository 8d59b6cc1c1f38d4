"""`brain ui`: a Streamlit page on the `Brain` object."""
