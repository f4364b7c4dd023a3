#include "wake/curve_report.h"

#include <algorithm>

namespace eyelid {
namespace {

using Tag = WakeReport::Tag;

Levels UsualLevels(const Curve& curve, const std::deque<Levels>& visits) {
  Levels usual;
  for (size_t receiver = 0; receiver < curve.terms.size(); ++receiver) {
    double sum_dbm = curve.terms[receiver].centre_dbm;
    for (const Levels& levels : visits)
      sum_dbm += receiver < levels.size() ? levels[receiver] : kUnheardDbm;
    usual.push_back(static_cast<float>(sum_dbm / static_cast<double>(visits.size() + 1)));
  }
  return usual;
}

std::vector<float> ChancesAlong(const Curve& curve, Levels levels, size_t receiver) {
  std::vector<float> chances;
  for (size_t point = 0; point < Tag::kPoints; ++point) {
    levels[receiver] = kUnheardDbm + Tag::kStepDb * static_cast<float>(point);
    chances.push_back(static_cast<float>(curve.Chance(levels)));
  }
  return chances;
}

}  // namespace

Tag DescribeTag(const std::string& name, const Pupil& pupil, const Levels& now,
                std::span<const WakeReport::Receiver> receivers) {
  const TagLesson& lesson = pupil.lesson();
  Tag tag{.name = name,
          .learned = lesson.trusted,
          .visits = lesson.visits,
          .foretold = lesson.foretold};
  size_t chosen = std::ranges::max_element(now) - now.begin();
  if (lesson.curve) {
    tag.wake_chance = static_cast<float>(pupil.WakeChance());
    const Levels usual = UsualLevels(*lesson.curve, lesson.remembered);
    float widest = -1;
    for (size_t receiver = 0; receiver < usual.size(); ++receiver) {
      std::vector<float> chances = ChancesAlong(*lesson.curve, usual, receiver);
      const auto [least, most] = std::ranges::minmax(chances);
      if (most - least <= widest) continue;
      widest = most - least;
      chosen = receiver;
      tag.chances = std::move(chances);
    }
  }
  if (chosen < receivers.size()) tag.receiver = receivers[chosen].name;
  if (chosen < now.size()) tag.level_dbm = now[chosen];
  return tag;
}

}  // namespace eyelid
