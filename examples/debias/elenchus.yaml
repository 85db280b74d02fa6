models:
  student: { model: "huggingface:HuggingFaceTB/SmolLM2-135M-Instruct" }
  teacher: { model: "openai:my-teacher", baseUrl: "${ENDPOINT}" }
  judge: { model: "openai:my-judge", baseUrl: "${ENDPOINT}" }
