#include "engine/dense/level/ghosts.hpp"

#include <algorithm>
#include <numeric>

#include "engine/dense/storage/packing.hpp"

namespace antipode::dense {

Ghosts::Ghosts(const Store& store, const Links& links, std::size_t rooms)
    : store_(store),
      links_(links),
      ghosts_(links.ghosts()),
      window_(rooms),
      arrived_(2 * ghosts_.size()),
      rooms_(store.format(), std::min(rooms, arrived_.size())),
      free_rooms_(std::min(rooms, arrived_.size())),
      untold_(store.local_strips().partition().ranks()) {
  std::iota(free_rooms_.rbegin(), free_rooms_.rend(), 0);
  const std::uint32_t second_colour = store.local_strips().slots_at(Depth{0}).end;
  for (std::uint32_t ghost = 0; ghost < ghosts_.size(); ++ghost) {
    OfColour& own = by_colour_[raw(ghosts_[ghost].first_reader) < second_colour ? 0 : 1];
    if (own.by_closing.empty()) own.first = ghost;
    own.by_closing.push_back(ghost);
    if (ghosts_[ghost].turn == Ghost::kNoRoom) continue;
    const std::size_t turn = own.sent.size();
    own.sent.push_back(ghost);
    own.opens.push_back(
        turn < window_
            ? 0
            : std::max(own.opens.back(), raw(ghosts_[own.sent[turn - window_]].last_reader) + 1));
  }
  for (OfColour& own : by_colour_) {
    std::ranges::stable_sort(own.by_closing, {},
                             [&](std::uint32_t ghost) { return ghosts_[ghost].last_reader; });
  }
}

std::vector<std::string> Ghosts::orders() const {
  std::vector<std::string> by_owner(untold_.size());
  const std::size_t colours = store_.local_strips().layout().colours();
  for (std::size_t colour = 0; colour < colours; ++colour) {
    const OfColour& own = by_colour_[colour];
    const std::size_t taken_before = by_colour_[colours - 1 - colour].sent.size();
    std::uint32_t turn = 0;
    for (std::uint32_t ghost = own.first; ghost < own.first + own.by_closing.size(); ++ghost) {
      const Ghost& wanted = ghosts_[ghost];
      GhostOrder order{wanted.strip, ghost, turn, 0, raw(wanted.last_reader) + 1, 1};
      if (wanted.turn != Ghost::kNoRoom) {
        order.opens = own.opens[turn];
        order.is_early = taken_before + turn++ < window_ ? 1 : 0;
      }
      append_value(by_owner[raw(wanted.owner)], order);
    }
  }
  return by_owner;
}

void Ghosts::begin(Depth set, SlotRange readers, bool keeps_early) {
  for (std::size_t i = 0; i < arrived_.size() && !keeps_early; ++i) let_go(arrived_[i]);
  const std::uint32_t second_colour = store_.local_strips().slots_at(Depth{0}).end;
  set_ = set;
  own_ = &by_colour_[readers.size() > 0 && readers.first < second_colour ? 0 : 1];
  side_ ^= 1;
  here_ = closed_ = 0;
  opened_ = std::min(window_, own_->sent.size());
  std::ranges::fill(untold_, 0);
}

// Half the window is open beyond the batch's first ghost, so the next batch's can come meanwhile.
std::uint32_t Ghosts::batch_end(std::uint32_t first) const {
  const auto first_reader = [&](std::uint32_t ghost) { return raw(ghosts_[ghost].first_reader); };
  const std::vector<std::uint32_t>& sent = own_->sent;
  const std::size_t turn =
      std::ranges::lower_bound(sent, first, {}, first_reader) - sent.begin() + window_ / 4;
  return turn < sent.size() ? std::max(first + 1, first_reader(sent[turn])) : ~std::uint32_t{0};
}

bool Ghosts::all_here_before(std::uint32_t end) {
  for (; here_ < own_->by_closing.size(); ++here_) {
    const std::size_t ghost = own_->first + here_;
    if (raw(ghosts_[ghost].first_reader) >= end) break;
    if (!arrived_[index_of(ghost, set_)].is_here) return false;
  }
  return true;
}

void Ghosts::pass(SweepPosition position, const std::function<void(Rank)>& tell) {
  const std::size_t worth_telling = 16 * store_.local_strips().layout().strips_per_unit();
  std::vector<Rank> owners;
  const auto note = [&](Rank owner, std::size_t weight) {
    std::size_t& untold = untold_[raw(owner)];
    if (untold < worth_telling && untold + weight >= worth_telling) owners.push_back(owner);
    untold += weight;
  };
  for (; closed_ < own_->by_closing.size(); ++closed_) {
    const std::uint32_t ghost = own_->by_closing[closed_];
    if (raw(ghosts_[ghost].last_reader) >= position) break;
    Arrived& arrived = arrived_[index_of(ghost, set_)];
    if (store_.format().is_partial(arrived.states)) note(ghosts_[ghost].owner, 1);
    let_go(arrived);
  }
  for (; opened_ < own_->sent.size() && own_->opens[opened_] <= position; ++opened_)
    note(ghosts_[own_->sent[opened_]].owner, worth_telling);
  for (const Rank owner : owners) {
    untold_[raw(owner)] = 0;
    tell(owner);
  }
}

void Ghosts::let_go(Arrived& arrived) {
  if (!arrived.is_here) return;
  arrived.is_here.store(false, std::memory_order_relaxed);
  if (arrived.form != raw(Parcel::Form::kPacked)) return;
  const std::lock_guard lock(mutex_);
  free_rooms_.push_back(arrived.where);
}

void Ghosts::take(Rank from, const Parcel& parcel, std::string_view packed) {
  const auto require = [&](bool holds) {
    if (!holds) throw failed_check("rank {} sent a strip that is not the one due", raw(from));
  };
  require(parcel.ghost < ghosts_.size() && ghosts_[parcel.ghost].owner == from &&
          (parcel.set == set_ || parcel.set == next(set_)));
  Arrived& arrived = arrived_[index_of(parcel.ghost, parcel.set)];
  require(!arrived.is_here);
  arrived.states = parcel.states;
  arrived.where = parcel.number;
  arrived.form = raw(parcel.form);
  if (parcel.form == Parcel::Form::kPacked) {
    std::unique_lock lock(mutex_);
    require(!free_rooms_.empty());
    arrived.where = free_rooms_.back();
    free_rooms_.pop_back();
    lock.unlock();
    const StripView strip = unpack(packed, rooms_[arrived.where]);
    require(strip.states == parcel.states);
    arrived.blocks = strip.blocks;
  }
  arrived.is_here.store(true, std::memory_order_release);
}

std::optional<StripView> Ghosts::find(Slot slot, Depth set) const {
  const std::size_t ghost = links_.ghost_number(slot);
  const Arrived& arrived = arrived_[index_of(ghost, set)];
  if (!arrived.is_here) return std::nullopt;
  switch (static_cast<Parcel::Form>(arrived.form)) {
    case Parcel::Form::kCount:
      return uniform_strip(store_.format(), arrived.states);
    case Parcel::Form::kPacked: {
      StripView strip = rooms_[arrived.where].view();
      strip.states = arrived.states;
      strip.blocks = arrived.blocks;
      return strip;
    }
    case Parcel::Form::kLent:
      return store_.in_place({Slot{arrived.where}, set}, store_.holder(ghosts_[ghost].owner));
    default:
      return std::nullopt;
  }
}

}  // namespace antipode::dense
