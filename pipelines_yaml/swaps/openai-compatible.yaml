# For llama.cpp, LM Studio, Gemini's endpoint and the like. A null url is OPENAI_BASE_URL; a null model is OPENAI_MODEL.
description: Has an OpenAI-compatible server write answers and chat. Needs OPENAI_BASE_URL and OPENAI_MODEL.

components:
  model:
    type: brain_components.answering.openai_compatible.CompatibleGenerator
    init_parameters:
      url: null
      model: null
      api_key: {type: env_var, env_vars: [OPENAI_API_KEY], strict: false}
      timeout: 300
      raise_on_failure: false
      generation_kwargs: {temperature: 0, max_tokens: 400}
