#pragma once

#include <map>
#include <span>

#include "core/clock.h"
#include "core/files.h"
#include "core/worker.h"
#include "live/journal.h"

namespace eyelid {

// The footage for an event's clip, as the camera sent it.
struct RoughCut {
  int64_t event = 0;
  Time until{};  // As far as was sought.
  std::shared_ptr<PendingFile> file;
  Span span;
  // The event's best frame, with its boxes, and the width of the picture that it has.
  std::optional<Time> best_time;
  std::vector<Detection> best_boxes;
  int picture_width = 0;
};

// Events' pictures and clips: makes them, notes them in the journal, and keeps them within limits.
class Archive {
 public:
  // The journal and the labels must outlive it.
  Archive(std::filesystem::path folder, Journal& journal, std::span<const Label> labels,
          int64_t most_bytes, Time longest_age);

  // If the disk does not take it now, it is tried again.
  void SaveSnapshot(int64_t event, std::string jpeg);
  // Empty if there is none.
  [[nodiscard]] std::string ReadSnapshot(const LiveEvent& event) const;
  // Makes a clip that browsers play, on a thread of its own.
  void Develop(RoughCut cut);
  // Notes that an event's footage has been sought, and none was to be had.
  void GiveUpClip(int64_t event, Time until);
  void Delete(const LiveEvent& event);

  struct Developed {
    int64_t event = 0;
    bool done = false;  // Otherwise the disk was full, and the footage should be sought again.
  };
  // Call it often. Returns the clips that it has finished with since.
  std::vector<Developed> Tend(Time now);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] int64_t bytes() const { return bytes_; }
  [[nodiscard]] bool idle() const { return worker_.unfinished() == 0; }
  [[nodiscard]] bool HasRoom() const;
  // Whether another clip is worth gathering now.
  [[nodiscard]] bool Accepts() const;
  [[nodiscard]] std::string Trouble() const;

 private:
  struct Print {
    RoughCut cut;
    std::optional<Time> start;  // Nothing if it failed.
    std::string snapshot;       // If the clip has a sharper one.
    bool disk_full = false;
  };
  [[nodiscard]] Print Make(RoughCut cut) const;
  bool File(Print print);
  void WriteSnapshots();
  void RemoveFiles(const LiveEvent& event) const;
  void Prune(Time now);

  std::filesystem::path folder_;
  Journal& journal_;
  std::span<const Label> labels_;
  int64_t most_bytes_;
  Time longest_age_;
  int64_t bytes_ = 0;
  std::map<int64_t, std::string> unsaved_;  // Snapshots, by event.
  std::string write_trouble_;
  Periodic pruning_;
  Periodic retry_;
  Channel<Print> prints_;
  Worker worker_;
};

}  // namespace eyelid
