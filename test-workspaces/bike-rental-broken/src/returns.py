"""Ends a ride at a dock and works out its price."""

from dataclasses import dataclass

CENTS_PER_MINUTE = 20
LATE_FEE_CENTS = 15000


@dataclass
class Ride:
    minutes: int
    free_minutes: int
    damage_reported: bool = False


@dataclass
class Dock:
    free_slots: int


def end_ride(ride: Ride, dock: Dock) -> str:
    if dock.free_slots == 0:
        ride.free_minutes += 10
        return "This dock is full. You have ten more minutes to reach another."
    elif ride.minutes > 1440:
        return f"Returned late. We charged {LATE_FEE_CENTS / 100:.2f}."
    return f"Returned. We charged {fare(ride) / 100:.2f}."


def fare(ride: Ride) -> int:
    billable = max(0, ride.minutes - ride.free_minutes)
    return 0 if ride.minutes <= 2 else billable * CENTS_PER_MINUTE


def farewell(ride: Ride) -> str:
    """The last line of the receipt."""
    if ride.damage_reported:
        return "Thank you. A mechanic will look at this bike."
    return "See you next time."


def reward_points(ride: Ride) -> int:
    if ride.minutes >= 60:
        return 5
    return 1
