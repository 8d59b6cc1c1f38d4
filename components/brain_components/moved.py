"""Where the modules of earlier releases are now. Their old paths and names still import."""

MODULES = {
    "answering.asides": "grounding.uncited_evidence",
    "answering.checked_reply": "grounding.checked_reply",
    "answering.excerpts": "grounding.excerpts",
    "answering.markers": "grounding.markers",
    "answering.ollama_chat": "llm.ollama_chat",
    "answering.ollama_server": "llm.ollama_server",
    "answering.orders": "grounding.prompt_injection",
    "answering.reply_stream": "llm.reply_stream",
    "answering.spans": "grounding.spans",
    "answering.support": "grounding.claim_support",
    "answering.wants": "grounding.question_type",
    "chat.arguments": "llm.tool_calls",
    "chat.claims": "grounding.change_claims",
    "chat.desk": "chat.executor",
    "embedders.engines": "inference.engines",
    "model_files": "inference.model_files",
    "notes": "meta",
    "notion.live.memo": "notion.live.ttl_cache",
    "notion.live.reading": "notion.live.page_sync",
    "retrievers.reading": "retrievers.parsed_query",
    "text.alphabets": "text.decoding",
    "text.code_pages": "text.decoding",
}
NAMES = {
    "answering.ollama_chat": {"MendedChat": "StreamingOllamaChat"},
    "chat.arguments": {"mended_arguments": "normalize_arguments", "mended_name": "resolve_tool_name"},
    "chat.desk": {"Desk": "Executor", "desk_of": "executor_of"},
    "notion.live.memo": {"Memo": "TtlCache"},
    "retrievers.reading": {"Reading": "ParsedQuery"},
}
