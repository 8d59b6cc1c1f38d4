description: Reads PDFs and Word files with Docling's layout models. Needs the layout extra, which has PyTorch.

# Docling downloads its models from huggingface.co when it meets the first PDF.
components:
  pdf_reader:
    type: haystack_integrations.components.converters.docling.converter.DoclingConverter
    init_parameters:
      export_type: markdown
      convert_kwargs: {max_num_pages: 5000}
      md_export_kwargs: {page_break_placeholder: "\f", image_placeholder: "", escape_html: false, escape_underscores: false, compact_tables: true}

  word_reader:
    type: haystack_integrations.components.converters.docling.converter.DoclingConverter
    init_parameters:
      export_type: markdown
      md_export_kwargs: {image_placeholder: "", escape_html: false, escape_underscores: false, compact_tables: true}
