description: Reads every PDF page by OCR, for files whose text layer is wrong. Slow; needs the documents extra.

components:
  pdf_reader:
    init_parameters:
      ocr: always
