// Lab 08: what each stage of the camera service must do. Edit lab.cu, not this file.
//
// For each task the course calls start_up, then one stage once for each camera, from one thread.
// It then waits for the cameras' streams, and calls shut_down, by the end of which all the memory
// that the stage allocated or pinned must be free again.
//
// A stage queues its work in the frame's stream and returns, so that the jobs of all the cameras
// can be resident together. It launches the frame's job exactly once, and no kernel of your own.
#pragma once

#include "common/kernels/filter.h"
#include "common/kernels/job.h"

using overlap::apply_filter;
using overlap::Filter;
using overlap::Job;
using overlap::Word;
using overlap::work;
using overlap::work_unloaded;

constexpr int kCameras = 3;
constexpr int kFrameWords = overlap::kBufferWords;
constexpr size_t kFrameBytes = kFrameWords * sizeof(Word);

struct Frame {
  int camera;           // From 0 to kCameras - 1.
  cudaStream_t stream;  // The camera's own, from cudaStreamCreate.
  Job job;
  Word* pixels;  // What the job reads: kFrameWords words on the device.
  Word* result;  // What the job writes, likewise.
};

// Rows of `width` words, one straight after another, on the device.
struct Image {
  Word* words;
  int rows;
  int width;
};

extern "C" {

// Nothing else is running during these two, so they may take their time, and may wait.
// `spare` is a job that you may launch once, on any kernel that takes a job, or leave alone.
void start_up(Job spare);
void shut_down();

// 8.1  `read_sensor` writes a frame to host memory, at once. Uploads it to `pixels`, then runs the
// job.
void receive(Frame frame, void (*read_sensor)(int camera, Word* to));

// 8.2  The frame came out of a ring buffer: its first word is at `pixels[first]`, and it wraps
// around. Puts the words in order, then runs the job.
void unwrap(Frame frame, int first);

// 8.3  Runs the job: on the kernel `work_unloaded` if the frame is dark, and else on `work`.
// For this task, CUDA runs with its default settings for loading code.
void enhance(Frame frame, bool dark);

// 8.4  The job adds to `result`. Sets that to zero, then runs the job.
void count_objects(Frame frame);

// 8.5  Runs the job. After that, puts every word of the image through apply_filter, once.
void denoise(Frame frame, Image image, Filter filter);

// 8.6  Runs the job, and measures how long the GPU takes over it.
void track(Frame frame);
// Returns that time. The course calls it once the camera's stream is done.
float tracking_ms(int camera);

// 8.7  Runs the job, then downloads `result`. Returns where on the host it will be once the
// camera's stream is done. That memory stays valid until shut_down.
const Word* publish(Frame frame);

}  // extern "C"
