#include "wake/frigate.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/labels.h"
#include "core/url.h"

namespace eyelid {
namespace {

constexpr double kLongestStartUpS = 120;
// Frigate's own review of an object goes on a little after its count has fallen.
constexpr Time kHoldAfterVisit = 5s;
constexpr std::string_view kActive = "/active";

std::string RootOf(const FrigateOptions& options) {
  return fmt::format("{}/{}/", options.prefix, options.camera);
}

Post Order(const FrigateOptions& options, bool on) {
  return {.topic = RootOf(options) + options.toggle + "/set", .payload = on ? "ON" : "OFF"};
}

bool IsWanted(const std::string& label, const std::vector<std::string>& find) {
  const Kind kind = KindOf(label);
  if (find.empty()) return kind != Kind::kOther;
  return std::ranges::any_of(find, [&](const std::string& given) {
    const std::string name = Folded(given);
    const bool group = name == "person" || name == "vehicle" || name == "animal";
    return name == label || (group && KindOf(name) == kind);
  });
}

}  // namespace

void FrigateOptions::Validate() const {
  ValidateName(camera, "the camera's name");
  const std::string root = RootOf(*this);
  if (prefix.empty() || camera.find('/') != std::string::npos || !IsTopicFilter(root) ||
      root.find_first_of("+#") != std::string::npos) {
    throw std::invalid_argument(fmt::format("{:?} cannot be the start of Frigate's topics", root));
  }
  if (!(start_up_s >= 0 && start_up_s <= kLongestStartUpS)) {
    throw std::invalid_argument(
        fmt::format("--start-up is {}; it must be from 0 to {}", start_up_s, kLongestStartUpS));
  }
  if (!wake.Sleeps()) throw std::invalid_argument("give a --wake-tag or a --wake-trigger");
  if (!wake.power_on.empty())
    throw std::invalid_argument("power commands are for Eyelid's own cameras, not for Frigate's");
  wake.Validate();
}

Membership FrigateSwitch::MembershipOf(const FrigateOptions& options) {
  const std::string root = RootOf(options);
  std::vector<std::string> filters = Sentinel::SubscriptionsOf(options.wake);
  filters.insert(filters.end(), {options.prefix + "/available", root + "+", root + "+/active",
                                 root + options.toggle + "/state", root + "status/detect"});
  return {.client = fmt::format("eyelid.wake.{}.{}", IdOf(options.prefix), IdOf(options.camera)),
          .subscriptions = filters,
          .will = Order(options, true)};
}

FrigateSwitch::FrigateSwitch(FrigateOptions options, const std::filesystem::path& data_dir,
                             Sentinel::Ears ears, const Clock& clock, const Log& log)
    : options_(std::move(options)),
      root_(RootOf(options_)),
      bus_(*ears.broker),
      clock_(clock),
      log_(log),
      sentinel_(root_.substr(0, root_.size() - 1), options_.wake, data_dir, ears, clock, log) {}

// A parked car must not keep the camera on, and a person who sits still must.
void FrigateSwitch::ReadCount(const std::string& subject, const Post& post) {
  const bool active = subject.ends_with(kActive);
  const std::string label = subject.substr(0, subject.size() - (active ? kActive.size() : 0));
  const std::optional<double> count = ParseNumber(Folded(post.payload));
  if (!count || !IsWanted(label, options_.find) || active != (KindOf(label) == Kind::kVehicle))
    return;
  if (*count > 0) {
    present_.insert(label);
    last_present_ = clock_.Now();
  } else {
    present_.erase(label);
  }
}

void FrigateSwitch::Read(const Post& post) {
  if (post.topic == options_.prefix + "/available") {
    frigate_up_ = post.payload == kPresent;
    if (!frigate_up_) present_.clear();
    ordered_.reset();  // It may have missed one.
    return;
  }
  if (!post.topic.starts_with(root_)) return;
  const std::string subject = post.topic.substr(root_.size());
  if (subject == options_.toggle + "/state") {
    reported_ = post.payload == "ON";
    if (!*reported_) present_.clear();
  } else if (subject == "status/detect") {
    stream_up_ = post.payload == kPresent;
  } else {
    ReadCount(subject, post);
  }
}

Testimony FrigateSwitch::Testify(Time now) {
  if (!present_.empty()) last_present_ = now;
  const bool lately = last_present_ && std::chrono::abs(now - *last_present_) < kHoldAfterVisit;
  if (!(sentinel_.awake() && session_ != 0 && frigate_up_ && reported_.value_or(true))) {
    on_since_.reset();
    return {.busy = lately};
  }
  const Time on_for = now - on_since_.emplace(std::min(now, on_since_.value_or(now)));
  const Time start_up = FromSeconds(options_.start_up_s);
  if (present_.empty() && !lately && (on_for < start_up || !stream_up_)) return {};
  return {.in_view = !present_.empty(), .busy = lately || on_for < start_up + kVisitGap};
}

void FrigateSwitch::Tick() {
  const Time now = clock_.Now();
  if (const int64_t session = bus_.session(); std::exchange(session_, session) != session) {
    ordered_.reset();
    present_.clear();  // A count is sent only once, so its fall may have been lost.
  }
  sentinel_.Listen([this](const Post& post) { Read(post); });
  const bool was_on = sentinel_.awake();
  sentinel_.Decide(Testify(now));
  const bool on = sentinel_.awake();
  if (on != was_on)
    log_(fmt::format("{}: {}. {}", options_.camera, on ? "on" : "off", sentinel_.Report().why));
  if (session_ == 0) return;
  if (std::exchange(ordered_, on) != on || (reported_ == !on && insisting_.Due(now))) {
    bus_.Publish(Order(options_, on));
    insisting_.Restart(now);
  }
}

std::string FrigateSwitch::Summary() const {
  const WakeReport report = sentinel_.Report();
  return fmt::format(
      "{} was off for {} and on for {}. Wakes: {}, of which {} were uncalled for, and {} of those "
      "found a subject. Readings: {} taken; {} ignored.",
      options_.camera, FormatOffset(report.asleep), FormatOffset(report.awake), report.wakes,
      report.looks, report.finds, report.readings.taken, report.readings.DescribeIgnored());
}

}  // namespace eyelid
