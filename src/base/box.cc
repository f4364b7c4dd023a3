#include "base/box.h"

#include <algorithm>
#include <cmath>

namespace eyelid::inline base {

Box Box::Scaled(float factor) const {
  return {.x = CentreX() - width * factor / 2,
          .y = CentreY() - height * factor / 2,
          .width = width * factor,
          .height = height * factor};
}

Box Intersection(const Box& a, const Box& b) {
  const float left = std::max(a.x, b.x);
  const float top = std::max(a.y, b.y);
  return {.x = left,
          .y = top,
          .width = std::max(0.0F, std::min(a.Right(), b.Right()) - left),
          .height = std::max(0.0F, std::min(a.Bottom(), b.Bottom()) - top)};
}

Box BoundingBox(const Box& a, const Box& b) {
  const float left = std::min(a.x, b.x);
  const float top = std::min(a.y, b.y);
  return {left, top, std::max(a.Right(), b.Right()) - left, std::max(a.Bottom(), b.Bottom()) - top};
}

Box Interpolate(const Box& a, const Box& b, float share) {
  return {std::lerp(a.x, b.x, share), std::lerp(a.y, b.y, share),
          std::lerp(a.width, b.width, share), std::lerp(a.height, b.height, share)};
}

Box IntoWindow(const Box& box, const Box& window) {
  return {(box.x - window.x) / window.width, (box.y - window.y) / window.height,
          box.width / window.width, box.height / window.height};
}

Box OutOfWindow(const Box& box, const Box& window) {
  return {window.x + box.x * window.width, window.y + box.y * window.height,
          box.width * window.width, box.height * window.height};
}

float Iou(const Box& a, const Box& b) {
  const float shared = Intersection(a, b).Area();
  return shared > 0 ? shared / (a.Area() + b.Area() - shared) : 0;
}

float DistanceInLengths(const Box& a, const Box& b) {
  return std::hypot(a.CentreX() - b.CentreX(), a.CentreY() - b.CentreY()) /
         std::max({a.width, a.height, b.width, b.height});
}

float ShareCovered(const Box& box, const Box& cover) {
  const float shared = Intersection(box, cover).Area();
  return shared > 0 ? shared / box.Area() : 0;
}

}  // namespace eyelid::inline base
