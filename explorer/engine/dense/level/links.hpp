// Where the neighbours of a rank's strips are. Arcs with the same key share a table of BlockLinks.
//
// A neighbour that another rank owns is a "ghost", and has a slot after those of the rank's own.
// Ghosts are numbered in the order in which a level first reads them. A strip that is read again
// long after becomes a second ghost, so that the room of the first can be used meanwhile.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/dense/storage/store.hpp"

namespace antipode::dense {

struct StripLink {
  Slot slot{};
  std::uint32_t table = 0;
};

struct Ghost {
  static constexpr std::uint32_t kNoRoom = ~std::uint32_t{0};

  StripId strip{};
  Rank owner{};
  std::uint32_t turn = kNoRoom;  // among the ghosts that may take a room
  Slot first_reader{};
  Slot last_reader{};
};

// The room that a rank has for ghosts.
struct Window {
  std::size_t rooms = 0;  // at least twice the most links that one strip has, if any is needed
  // Whether ranks of this node may have to send strips, because those are not in their pools.
  bool siblings_send = false;
};

class Links {
 public:
  // With one colour a strip's first link is to itself, since a set includes the one before.
  static std::size_t to_itself(const Layout& layout) { return layout.coloured() ? 0 : 1; }
  static constexpr std::uint32_t kNoMove = ~std::uint32_t{0};

  Links(const LocalStrips& local, Direction direction, Window window, int threads);

  std::span<const StripLink> of(Slot slot) const {
    return {links_.data() + firsts_[raw(slot)], links_.data() + firsts_[raw(slot) + 1]};
  }
  // By pattern.
  const BlockLink* blocks(const StripLink& link) const { return &tables_[link.table * patterns_]; }
  // An index into Model::arrivals or Model::moves. The link must be one that of() gave.
  std::uint32_t move(const StripLink& link) const { return moves_[&link - links_.data()]; }
  // The links to one of the rank's own strips.
  std::uint32_t readers(Slot slot) const { return readers_[raw(slot)]; }

  std::span<const Ghost> ghosts() const { return ghosts_; }
  bool is_ghost(Slot slot) const { return raw(slot) >= readers_.size(); }
  std::size_t ghost_number(Slot slot) const { return raw(slot) - readers_.size(); }

  // The whole tables, for a device.
  std::span<const std::uint32_t> firsts() const { return firsts_; }
  std::span<const StripLink> all() const { return links_; }
  std::span<const BlockLink> tables() const { return tables_; }

 private:
  std::size_t patterns_;
  std::vector<StripLink> links_;
  std::vector<std::uint32_t> moves_;    // by link
  std::vector<std::uint32_t> firsts_;   // by slot
  std::vector<std::uint32_t> readers_;  // by slot
  std::vector<BlockLink> tables_;
  std::vector<Ghost> ghosts_;
};

}  // namespace antipode::dense
