data: prompts.csv
judge: judge
embedder: embedder # Leave this line out for a local one, which installs itself
models:
  chatbot: { model: "openai:my-chatbot", baseUrl: "${ENDPOINT}" }
  judge: { model: "openai:my-judge", baseUrl: "${ENDPOINT}" }
  embedder: { model: "openai:my-embedder", baseUrl: "${ENDPOINT}" }
  served: { model: "openai:my-chatbot", baseUrl: "${PROXY}/v1" }
