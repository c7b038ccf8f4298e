// Compiled into each program that is to run on the model. A linker drops a library from which the
// program itself names nothing, and the real CUDA runtime would then answer in its place.
extern "C" void overlap_model_cannot_run(const char* name);

[[gnu::used]] static constexpr auto kAnchor = overlap_model_cannot_run;
