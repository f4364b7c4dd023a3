#pragma once

#include <deque>

#include "sensor/shelf.h"
#include "wire/letters.h"

namespace eyelid {

// Holds a camera's latest footage in memory, and on disk what a hub may still want for a clip.
class Recorder {
 public:
  Recorder(const std::filesystem::path& folder, uintmax_t most_bytes);

  void Add(const Reel::Format& format, Reel::Piece piece);
  // Marks the footage around this time, before and after, to be saved.
  void Keep(Time time);
  // Ends the reel in the making, if its stream has stopped by `now`.
  void CloseIfIdle(Time now);
  // Writes the marked reels that are whole. Throws std::system_error.
  void Save();
  void ForgetBefore(Time time);

  // Nothing while what is wanted is still being filmed.
  std::optional<Footage> Find(const WantFootage& want);

 private:
  struct Held {
    Reel reel;
    size_t bytes = 0;
    bool marked = false;
    bool saved = false;

    // Its start, its end, and whether it begins with a keyframe.
    [[nodiscard]] Shelf::Key key() const;
  };
  void Close();
  [[nodiscard]] std::optional<Shelf::Key> Choose(const WantFootage& want) const;

  Shelf shelf_;
  std::optional<Held> open_;
  std::deque<Held> recent_;
  size_t recent_bytes_ = 0;
  Span kept_;  // The latest stretch to be marked, which may reach into the future.
};

}  // namespace eyelid
