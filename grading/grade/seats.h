// Who may have contexts on each station, and whose turn it is to run.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>

#include "grading/grade/stations.h"

namespace overlap {

class Seats {
 public:
  // With `alone`, nobody's contexts are made while another student's code runs.
  Seats(const std::vector<Station>& stations, bool alone) {
    for (const Station& station : stations) {
      places_.emplace_back(&station, alone ? 1 : station.seats());
      count_ += places_.back().free;
    }
  }

  [[nodiscard]] std::size_t count() const { return count_; }

 private:
  friend class Seat;

  struct Place {
    Place(const Station* its_station, int seats) : station(its_station), free(seats) {}

    const Station* station;
    int free;
    int setting_up = 0;
    int ready = 0;  // Those that only wait for their turn.
    std::mutex turn;
  };

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Place> places_;
  std::size_t count_ = 0;
};

// Waits for a seat at the least busy station, and holds it for as long as it lives.
class Seat {
 public:
  explicit Seat(Seats& seats) : seats_(seats) {
    std::unique_lock lock(seats.mutex_);
    seats.changed_.wait(lock, [&] {
      place_ = &*std::ranges::max_element(seats.places_, {}, &Seats::Place::free);
      return place_->free > 0;
    });
    --place_->free;
  }

  ~Seat() { add(place_->free, 1); }

  Seat(const Seat&) = delete;
  Seat& operator=(const Seat&) = delete;

  [[nodiscard]] const Station& station() const { return *place_->station; }

  // Calls `make_contexts` once few enough others are making theirs. The one whose turn it is may be
  // making a context too, and gets the driver's time while others are ready. So the line is short,
  // and has room to grow when somebody's code runs into its time limit.
  void set_up(const auto& make_contexts) const {
    if (station().device.modelled()) return make_contexts();
    {
      std::unique_lock lock(seats_.mutex_);
      seats_.changed_.wait(lock, [&] { return place_->setting_up < (place_->ready > 0 ? 1 : 3); });
      ++place_->setting_up;
    }
    const auto end = [](const Seat* seat) { seat->add(seat->place_->setting_up, -1); };
    const std::unique_ptr<const Seat, decltype(end)> ending(this);
    make_contexts();
  }

  // Each process has a model of its own, so there nobody need wait.
  [[nodiscard]] std::unique_lock<std::mutex> await_turn() const {
    if (station().device.modelled()) return {};
    add(place_->ready, 1);
    std::unique_lock turn(place_->turn);
    add(place_->ready, -1);
    return turn;
  }

 private:
  void add(int& count, int change) const {
    const std::lock_guard lock(seats_.mutex_);
    count += change;
    seats_.changed_.notify_all();
  }

  Seats& seats_;
  Seats::Place* place_ = nullptr;
};

}  // namespace overlap
