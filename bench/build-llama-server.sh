#!/usr/bin/env bash
# Builds FOLDER/llama-server from the engine's own source of llama.cpp, linked to the engine's own
# libraries, so that both sides of bench/local-engine.mjs run the same kernels. A packaged server
# may be an older one, or be built without the processor's vector instructions.
#
#   bench/build-llama-server.sh FOLDER [CLI]
#
# For Linux; it needs g++ and cmake. Only the server's shell is compiled, without images or audio.
set -euo pipefail
setup=$(node "${2:-dist/cli.js}" setup --json --model local:HuggingFaceTB/SmolLM2-360M-Instruct)
engine() { node -p "JSON.parse(fs.readFileSync(0)).engines.find((e) => e.name === '$1').folder"; }
source="$(engine gguf-converter <<<"$setup")/llama.cpp"
llama=$(engine node-llama-cpp <<<"$setup")

mkdir -p "${1:?Name a folder to build in.}"
cd "$1"
cp "$llama"/node_modules/@node-llama-cpp/*/bins/*/*.so .
cmake -DUI_SOURCE_DIR="$source/tools/ui" -DUI_BINARY_DIR="$PWD" -DLLAMA_SOURCE_DIR="$source" \
  -DHF_ENABLED=OFF -DBUILD_UI=OFF -P "$source/scripts/ui-assets.cmake" 2>/dev/null
printf '#include "%s"\n' "$source"/tools/server/*.cpp >server.cpp
# The one thing that a text model needs of the image encoder.
{ echo '#include "clip-impl.h"' && grep 'g_logger_state =' "$source/tools/mtmd/clip.cpp"; } >log.cpp

g++ -std=c++17 -w -DNDEBUG -DLLAMA_SUBPROCESS -no-pie -pthread -o llama-server \
  -I. -I"$source"/{.,include,ggml/include,common,vendor,tools/mtmd,tools/server} \
  server.cpp ui.cpp log.cpp "$source"/tools/mtmd/mtmd{,-helper,-helper-gen}.cpp \
  -L. $(printf -- '-l:%s ' libllama*.so libggml.*so libggml-base.so) \
  -Wl,-rpath,'$ORIGIN' -Wl,--unresolved-symbols=ignore-all
./llama-server --version
