metadata:
  description: Reads a Notion export, zipped or unpacked, into one Markdown document for each page and row.
  version: 2

components:
  # Runs once for each batch of pages. Attachments go to ingest_files.yaml, which has the readers for them.
  # A cleaner can follow it, as long as it keeps each document's id.
  reader:
    type: brain_components.notion.export.reader.NotionExportReader
    init_parameters:
      # An export past one of these three is refused.
      max_expansion: 200  # times the zip's own size, once it unpacks to over 100 MB
      max_members: 200000  # files, in all parts together
      max_nesting: 3  # zips within zips; a download has two levels
      # A file past one of these two fails alone.
      max_page_bytes: 16000000
      max_csv_bytes: 50000000
      batch_size: 200

connections: []
