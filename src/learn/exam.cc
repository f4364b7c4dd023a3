#include "learn/exam.h"

#include <algorithm>
#include <cmath>

#include "learn/paste.h"

namespace eyelid {
namespace {

// Enough to place the lowest 2%, in a tenth of the time that training takes.
constexpr int kPastedSubjects = 200;
// A visit lasts several frames, and the gate needs only one of them.
constexpr int kFramesPerPastedVisit = 3;
constexpr int kAttemptsPerSubject = 10;  // In a view that is all glare or leaves, few pastes show.
constexpr size_t kLeastHeldOutViews = 8;

// The places where a gate was taught to stay quiet are examined region by region, with subjects
// that fit in a region.
constexpr int kRegionColumns = 4;
constexpr int kRegionRows = 3;
constexpr float kRegionHeightPx = float{kThumbnailHeight} / kRegionRows;
constexpr int kSubjectsPerRegion = 32;
// A sound gate overlooks up to three of those, and one that a shadow has blinded ten or more.
constexpr int kMostOverlooked = 5;

double TotalWeight(std::span<const Scored> scores) {
  double total = 0;
  for (const Scored& scored : scores) total += scored.weight;
  return total;
}

// The subjects are new, so views that were trained on will do until there are enough others.
std::vector<const View*> ViewsToPasteIn(std::span<const Example> examples) {
  std::vector<const View*> held_out;
  std::vector<const View*> empty;
  for (const Example& example : examples) {
    if (example.occupied()) continue;
    empty.push_back(example.view.get());
    if (example.role == Role::kHeldOut) held_out.push_back(empty.back());
  }
  if (empty.empty()) empty.push_back(examples.back().view.get());
  if (held_out.size() < kLeastHeldOutViews) return empty;
  // The latest may be of a new view, in which nothing has been held out yet.
  held_out.insert(held_out.end(), empty.end() - kLeastHeldOutViews, empty.end());
  return held_out;
}

float BestOn(const CellScores& logits, const Box& subject) {
  return Highest(logits, Widened(CellsUnder(subject)));
}

// Each gate's best score for a new subject, in so many frames. Nothing if it does not show plainly.
std::optional<std::vector<float>> ScorePasted(std::span<Network> gates, const View& place,
                                              const Cutout& subject, const Cells& where, int frames,
                                              float enough, Random& random) {
  Activations input = BlankInput();
  std::vector<float> best(gates.size(), -INFINITY);
  int shown = 0;
  for (int tries = 0; shown < frames && tries < 2 * frames; ++tries) {
    View view = place;
    const std::optional<Box> box = Paste(subject, Purpose::kExam, view, random, where);
    if (!box && shown == 0) break;
    if (!box) continue;
    ++shown;
    EncodeInput(view, input);
    for (size_t i = 0; i < gates.size(); ++i)
      best[i] = std::max(best[i], BestOn(gates[i].Score(input), *box));
    if (std::ranges::min(best) > enough) return best;
  }
  return shown == frames ? std::optional(best) : std::nullopt;
}

// A blind path is a small part of the view, and would hardly show among subjects pasted anywhere.
void ExamineRegion(std::span<Network> gates, std::span<const View* const> views,
                   const Cells& taught_quiet, std::span<Exam> exams, Random& random) {
  std::vector<int> overlooked(gates.size());
  int subjects = 0;
  for (int attempt = 0;
       attempt < kAttemptsPerSubject * kSubjectsPerRegion && subjects < kSubjectsPerRegion;
       ++attempt) {
    const View& place = *random.Pick(views);
    const auto scores = ScorePasted(gates, place, MakeBlob(place, random, kRegionHeightPx),
                                    taught_quiet, kFramesPerPastedVisit, 0, random);
    if (!scores) continue;
    ++subjects;
    for (size_t i = 0; i < gates.size(); ++i) overlooked[i] += (*scores)[i] > 0 ? 0 : 1;
  }
  for (size_t i = 0; i < gates.size(); ++i) {
    if (overlooked[i] > kMostOverlooked) exams[i].blind |= taught_quiet;
  }
}

void ExamineTaughtQuiet(std::span<Network> gates, std::span<const Example> examples,
                        std::span<const View* const> views, std::span<Exam> exams, Random& random) {
  Cells taught_quiet;
  for (const Example& example : examples) taught_quiet |= example.TaughtQuiet();
  std::array<Cells, size_t{kRegionColumns} * kRegionRows> regions;
  for (int cell = 0; cell < kCellCount; ++cell) {
    const auto [row, column] = std::div(cell, kCellColumns);
    regions.at(row * kRegionRows / kCellRows * kRegionColumns +
               column * kRegionColumns / kCellColumns)[cell] = taught_quiet[cell];
  }
  for (const Cells& region : regions) {
    if (region.any()) ExamineRegion(gates, views, region, exams, random);
  }
}

}  // namespace

std::vector<Exam> Examine(std::span<Network> gates, std::span<const Example> examples,
                          Medium medium, Random& random) {
  std::vector<Exam> exams(gates.size());
  const std::vector<const View*> views = ViewsToPasteIn(examples);
  const int frames = medium == Medium::kVideo ? kFramesPerPastedVisit : 1;
  for (int attempt = 0;
       attempt < kAttemptsPerSubject * kPastedSubjects && exams[0].pasted.size() < kPastedSubjects;
       ++attempt) {
    const View& place = *random.Pick(views);
    const auto scores =
        ScorePasted(gates, place, MakeBlob(place, random), ~Cells(), frames, INFINITY, random);
    if (!scores) continue;
    for (size_t i = 0; i < gates.size(); ++i) exams[i].pasted.push_back({.score = (*scores)[i]});
  }
  if (medium == Medium::kVideo) ExamineTaughtQuiet(gates, examples, views, exams, random);
  for (size_t i = 0; i < gates.size(); ++i) ExamineHeldOut(gates[i], examples, medium, exams[i]);
  return exams;
}

void ExamineHeldOut(Network& gate, std::span<const Example> examples, Medium medium, Exam& exam) {
  exam.real.clear();
  exam.empty.clear();
  for (const Example& example : examples) {
    if (example.role != Role::kHeldOut || example.doubtful) continue;
    const CellScores logits = gate.Score(*example.view);
    Scored scored{.score = -INFINITY, .weight = example.weight, .group = example.group};
    if (!example.occupied()) {
      scored.score = Highest(logits, example.targets.quiet);
      exam.empty.push_back(scored);
      continue;
    }
    for (const Box& subject : example.targets.subjects)
      scored.score = std::max(scored.score, BestOn(logits, subject));
    if (medium == Medium::kVideo && !exam.real.empty() && exam.real.back().group == example.group) {
      exam.real.back().score = std::max(exam.real.back().score, scored.score);
    } else {
      exam.real.push_back(scored);
    }
  }
}

float ThresholdFor(std::span<const Scored> scores, double share) {
  std::vector<Scored> rising(scores.begin(), scores.end());
  std::ranges::stable_sort(rising, {}, &Scored::score);
  double may_lose = (1 - share) * TotalWeight(scores);
  for (const Scored& scored : rising) {
    may_lose -= scored.weight;
    if (may_lose < 0) return std::nextafter(scored.score, -INFINITY);
  }
  return INFINITY;
}

double ShareOver(std::span<const Scored> scores, float threshold) {
  double over = 0;
  for (const Scored& scored : scores) over += scored.score > threshold ? scored.weight : 0;
  return scores.empty() ? 1 : over / TotalWeight(scores);
}

double AreaUnderCurve(std::span<const Scored> positives, std::span<const Scored> negatives) {
  double wins = 0;
  for (const Scored& positive : positives) {
    for (const Scored& negative : negatives) {
      const double both = double{positive.weight} * negative.weight;
      if (positive.score > negative.score) wins += both;
      if (positive.score == negative.score) wins += both / 2;
    }
  }
  return wins / (TotalWeight(positives) * TotalWeight(negatives));
}

}  // namespace eyelid
