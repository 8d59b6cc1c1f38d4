# `brain index --notion` runs this graph again and again, and saves one batch of changed pages each time.
# To alter pages before they are saved, add a component after `fetcher.documents`; it must keep each page's `url`.
metadata:
  description: Reads the pages and database rows that are shared with a Notion connection.
  version: 2

components:
  # Lists the workspace, and reads each new or edited page as clean Markdown with its properties and parents.
  # Attachments go on to the ingest_files graph.
  fetcher:
    type: brain_components.notion.live.fetcher.NotionFetcher
    init_parameters:
      token: {type: env_var, env_vars: [NOTION_TOKEN], strict: true}
      base_url: null  # NOTION_BASE_URL, else Notion itself.
      requests_per_second: null  # 3 for Notion, unpaced on this machine. Business and Enterprise plans allow 10.
      include_transcripts: false  # --transcripts overrides this.
      include_comments: false  # --comments overrides this.
      file_hosts: []  # Hosts to download attachments from besides Notion's own, such as "*.example.com".
      max_retries: 5
      timeout: 60
      saved_pages: null  # the brain's catalog

connections: []
