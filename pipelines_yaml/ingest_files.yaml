# Files -> Markdown documents. `brain index` runs it once to list a folder, then on batches of the files that changed.
# After an edit here, the next `brain index` reads every file again.
metadata:
  description: Finds the files in a folder and turns each into a Markdown document.

components:
  # Sends each file to the output that its extension belongs to. For another type of file, add a route here and connect
  # it to any Haystack converter; leave the converter's `documents` unconnected.
  finder:
    type: brain_components.readers.file_finder.FileFinder
    init_parameters:
      routes:
        markdown: [.md, .markdown, .mdx, .mdown, .mkd, .txt, .text]
      # Patterns as in .gitignore, for every source. For one folder, use a .brainignore file or `brain index --ignore`.
      ignore: []
      max_megabytes: 200

  # Reads front matter, tags, aliases, wikilinks and dates, in any common encoding.
  markdown_reader:
    type: brain_components.readers.markdown_reader.MarkdownReader
    init_parameters:
      max_megabytes: 10

connections:
  - {sender: finder.markdown, receiver: markdown_reader.sources}
