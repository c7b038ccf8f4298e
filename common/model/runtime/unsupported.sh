#!/bin/sh
# Prints C++ that defines every function of the real CUDA runtime weakly, as one that the model
# cannot run. The model's own definitions take the place of those that it can.
#
#   unsupported.sh NM LIBCUDART
set -eu
echo 'extern "C" {'
echo 'void overlap_model_cannot_run(const char* name);'
# The names of errors need no device, so those two functions stay the real ones.
"$1" --dynamic --defined-only "$2" |
  sed -n 's/^[0-9a-f]* T \(cuda[A-Za-z0-9_]*\).*/\1/p' | grep -v '^cudaGetError' | sort -u |
  sed 's/.*/[[gnu::weak]] void &() { overlap_model_cannot_run("&"); }/'
echo '}'
