#pragma once

namespace eyelid::inline base {

// Left, top, width and height, as fractions of the upright picture.
struct Box {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;

  [[nodiscard]] float Right() const { return x + width; }
  [[nodiscard]] float Bottom() const { return y + height; }
  [[nodiscard]] float CentreX() const { return x + width / 2; }
  [[nodiscard]] float CentreY() const { return y + height / 2; }
  [[nodiscard]] float Area() const { return width * height; }
  // The same centre, with both sides multiplied.
  [[nodiscard]] Box Scaled(float factor) const;
  bool operator==(const Box&) const = default;
};

inline constexpr Box kWholePicture{.x = 0, .y = 0, .width = 1, .height = 1};

// Has no area where the two do not meet.
Box Intersection(const Box& a, const Box& b);

// The smallest box that holds both.
Box BoundingBox(const Box& a, const Box& b);

// From `a` at a share of 0 to `b` at 1.
Box Interpolate(const Box& a, const Box& b, float share);

// A box in the fractions of a window onto the picture, and back.
Box IntoWindow(const Box& box, const Box& window);
Box OutOfWindow(const Box& box, const Box& window);

// Intersection over union.
float Iou(const Box& a, const Box& b);

// Between their centres, in the longest of their sides.
float DistanceInLengths(const Box& a, const Box& b);

// The share of `box` that lies inside `cover`.
float ShareCovered(const Box& box, const Box& cover);

}  // namespace eyelid::inline base
