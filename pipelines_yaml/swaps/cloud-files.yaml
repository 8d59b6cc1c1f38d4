description: Reads files that are only in OneDrive or iCloud too, which downloads them.

components:
  finder:
    init_parameters:
      fetch_placeholders: true
