# Files -> Markdown documents. `brain index` runs it once to list a folder, then on the files that changed.
# After an edit here, the next `brain index` converts again the files whose route changed. It repeats no OCR.
metadata:
  description: Finds the files in a folder and turns each into a Markdown document.
  version: 2

components:
  # Sends each file to the output that its extension belongs to. For another type of file, add a route here and connect
  # it to any Haystack converter; leave the converter's `documents` unconnected. See docs/sources.md.
  finder:
    type: brain_components.readers.file_finder.FileFinder
    init_parameters:
      routes:
        markdown: [.md, .markdown, .mdx, .mdown, .mkd, .txt, .text]
        csv: [.csv, .tsv, .tab]
        html: [.html, .htm, .xhtml]
        pdf: [.pdf]
        image: [.png, .jpg, .jpeg, .jfif, .tif, .tiff, .webp, .gif, .bmp]
        word: [.docx]
        office: [.pptx, .pptm, .xlsx, .xlsm]
        org: [.org]
        canvas: [.canvas, .excalidraw]
        evernote: [.enex]
        mail: [.eml, .mbox, .mbx]
        epub: [.epub]
        textbundle: [.bear2bk, .textpack, .textbundle]
        joplin: [.jex]  # also an unpacked export
        # These two are told by their content: a .json that is a Keep note, and a .zip that holds any of these exports.
        keep: [.keep.json]
        zip: [.export.zip]
      # Patterns as in .gitignore, for every source. For one folder, use a .brainignore file or `brain index --ignore`.
      ignore: []
      max_megabytes: 200
      # The readers of these routes take a file a piece at a time, so that limit does not hold for them.
      any_size: [evernote, mail, epub, textbundle, joplin, zip]

  # Reads front matter, tags, aliases, wikilinks and dates, in any common encoding.
  markdown_reader:
    type: brain_components.readers.markdown_reader.MarkdownReader
    init_parameters:
      max_megabytes: 10

  org_reader:
    type: brain_components.readers.org_reader.OrgReader
    init_parameters:
      max_megabytes: 10

  canvas_reader:
    type: brain_components.converters.canvas_converter.CanvasConverter

  # Each of these seven gives a document for each note, message or chapter. `brain index` runs the graph a batch at a
  # time, and sends their `attachments` through it again. See docs/apps.md.
  evernote_reader:
    type: brain_components.converters.evernote_converter.EvernoteConverter
    init_parameters:
      max_megabytes: 300  # of one note with its attachments
      max_text_megabytes: 10

  mail_reader:
    type: brain_components.converters.mail_converter.MailConverter
    init_parameters:
      max_megabytes: 100  # of one message
      max_text_megabytes: 10

  keep_reader:
    type: brain_components.converters.keep_converter.KeepConverter
    init_parameters:
      max_megabytes: 200  # of one attachment
      max_text_megabytes: 10

  epub_reader:
    type: brain_components.converters.epub_converter.EpubConverter
    init_parameters:
      max_megabytes: 200  # of one file in the archive
      max_text_megabytes: 10
      max_expansion: 200  # times its own size, once it unpacks to over 100 MB
      max_members: 200000

  textbundle_reader:
    type: brain_components.converters.textbundle_converter.TextBundleConverter
    init_parameters:
      max_megabytes: 200
      max_text_megabytes: 10
      max_expansion: 200
      max_members: 200000

  joplin_reader:
    type: brain_components.converters.joplin_converter.JoplinConverter
    init_parameters:
      max_megabytes: 200
      max_text_megabytes: 10
      max_expansion: 200
      max_members: 200000

  zip_reader:
    type: brain_components.converters.zip_converter.ZipConverter
    init_parameters:
      max_megabytes: 200
      max_text_megabytes: 10
      max_expansion: 200
      max_members: 200000

  csv_reader:
    type: brain_components.converters.csv_converter.CsvConverter
    init_parameters:
      max_megabytes: 20

  html_reader:
    type: brain_components.converters.html_converter.HtmlConverter
    init_parameters:
      max_megabytes: 20
      timeout: 120  # seconds for a file

  # The `layout` swap puts Docling's layout models here. The `force-ocr` swap sets `ocr` to always.
  pdf_reader:
    type: brain_components.converters.pdf_converter.PdfConverter
    init_parameters:
      ocr: auto  # for pages with no usable text, if the `documents` extra is installed; or always, or never
      max_pages: 5000
      timeout: 120  # seconds for a page
      conversion_cache: null  # the brain's catalog, which keeps each page of OCR

  # This and the next two need the `documents` extra. Without it their files are reported as skipped.
  image_reader:
    type: brain_components.converters.image_converter.ImageConverter
    init_parameters:
      max_megapixels: 210
      max_pages: 5000
      timeout: 120  # seconds for a page
      conversion_cache: null  # the brain's catalog, which keeps each page of OCR

  # The `layout` swap replaces this one too.
  word_reader:
    type: brain_components.converters.office_converter.OfficeConverter
    init_parameters:
      max_megabytes: 50  # of XML, once unpacked
      timeout: 300  # seconds for a file, and for each picture in it
      ocr: auto  # reads the pictures in it; or never
      max_pictures: 500
      conversion_cache: null  # the brain's catalog, which keeps the text of each picture

  office_reader:
    type: brain_components.converters.office_converter.OfficeConverter
    init_parameters:
      max_megabytes: 50
      timeout: 300
      ocr: auto
      max_pictures: 500
      conversion_cache: null

  # Passes documents through until it is given a model, as the `clean-ocr` swap does.
  ocr_cleaner:
    type: brain_components.converters.ocr_cleaner.OcrCleaner
    init_parameters:
      chat_generator: null
      conversion_cache: null

connections:
  - {sender: finder.markdown, receiver: markdown_reader.sources}
  - {sender: finder.org, receiver: org_reader.sources}
  - {sender: finder.canvas, receiver: canvas_reader.sources}
  - {sender: finder.evernote, receiver: evernote_reader.sources}
  - {sender: finder.mail, receiver: mail_reader.sources}
  - {sender: finder.keep, receiver: keep_reader.sources}
  - {sender: finder.epub, receiver: epub_reader.sources}
  - {sender: finder.textbundle, receiver: textbundle_reader.sources}
  - {sender: finder.joplin, receiver: joplin_reader.sources}
  - {sender: finder.zip, receiver: zip_reader.sources}
  - {sender: finder.csv, receiver: csv_reader.sources}
  - {sender: finder.html, receiver: html_reader.sources}
  - {sender: finder.pdf, receiver: pdf_reader.sources}
  - {sender: finder.image, receiver: image_reader.sources}
  - {sender: finder.word, receiver: word_reader.sources}
  - {sender: finder.office, receiver: office_reader.sources}
  - {sender: pdf_reader.documents, receiver: ocr_cleaner.documents}
  - {sender: image_reader.documents, receiver: ocr_cleaner.documents}
