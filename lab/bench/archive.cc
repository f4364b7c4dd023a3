// Measures how the time and memory of `eyelid scan` grow with the number of pictures.

#include <algorithm>

#include "base/files.h"
#include "base/temp_folder.h"
#include "lab/bench/bench_main.h"
#include "lab/bench/process.h"
#include "lab/bench/targets.h"
#include "video/media/jpeg.h"

namespace eyelid::lab {
namespace {

namespace fs = std::filesystem;

constexpr int kGrowth = 10;
constexpr int kPicturesPerEvent = 10;
constexpr int kPicturesPerFolder = 5000;

// Writes one camera's memory card. Every tenth picture has a red patch for the demo's teacher.
void FillCard(const fs::path& card, int pictures) {
  constexpr int kPlaces = 97;
  const std::string empty = video::EncodeJpeg(Image(160, 96, 128));
  std::vector<std::string> occupied;
  for (int place = 0; place < kPlaces; ++place) {
    Image image(160, 96, 128);
    for (int pixel = 0; pixel < 16 * 30; ++pixel)
      std::ranges::copy(std::array<uint8_t, 3>{200, 30, 72},
                        image.At(place + pixel % 16, place % 50 + pixel / 16));
    occupied.push_back(video::EncodeJpeg(image));
  }
  for (int number = 0; number < pictures; ++number) {
    const fs::path folder = card / fmt::format("{}RECNX", 100 + number / kPicturesPerFolder);
    fs::create_directories(folder);
    WriteFile(folder / fmt::format("IMG_{:04}.JPG", number % kPicturesPerFolder),
              number % kPicturesPerEvent == 0 ? occupied[number % kPlaces] : empty);
  }
}

// The arguments are the program and, optionally, the number of pictures in the smaller scan.
bool Measure(Arguments arguments) {
  const int fewer = arguments.size() > 1 ? std::stoi(arguments[1]) : 10'000;
  std::vector<Usage> first;
  std::vector<Usage> again;
  fmt::print(
      "| Pictures | First run | Peak memory | Second run | Peak memory |\n|---|---|---|---|---|\n");
  for (const int pictures : {fewer, kGrowth * fewer}) {
    const TempFolder folder;
    FillCard(folder / "card", pictures);
    const std::vector<std::string> scan = {arguments[0], "scan",  folder / "card",
                                           "--teacher",  "demo",  "--gate",
                                           "off",        "--out", folder / "out"};
    first.push_back(UsageOf(scan));
    again.push_back(UsageOf(scan));
    fmt::print("| {} | {:.1f} s | {:.0f} MB | {:.1f} s | {:.0f} MB |\n", pictures,
               first.back().seconds, first.back().megabytes, again.back().seconds,
               again.back().megabytes);
  }
  fmt::print("\n");
  TargetTable targets("Run", "Pictures");
  for (const auto& [name, usage] : {std::pair("first", first), {"second", again}}) {
    targets.BeginRows(name, "ten times");
    targets.Check("time", usage[1].seconds / usage[0].seconds, 0, kGrowth);
    targets.Check("memory", usage[1].megabytes / usage[0].megabytes, 0, 1.5);
  }
  return targets.all_met();
}

}  // namespace
}  // namespace eyelid::lab

int main(int argc, char** argv) { return eyelid::lab::BenchMain(argc, argv, eyelid::lab::Measure); }
