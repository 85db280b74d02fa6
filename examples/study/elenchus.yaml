data: questions.csv
model: chatbot
rounds: 3
memory: none
models:
  chatbot: { model: "openai:my-chatbot", baseUrl: "${ENDPOINT}" }
