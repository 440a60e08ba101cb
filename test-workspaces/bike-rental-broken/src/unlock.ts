export interface Rider {
  suspended: boolean;
  balanceCents: number;
  pass: "none" | "day" | "annual";
}

export interface Bike {
  id: string;
  batteryPercent: number;
}

export type Answer = { ok: boolean; message: string };

export function unlockBike(rider: Rider, bike: Bike): Answer {
  if (rider.suspended) {
    return { ok: false, message: "Your account is on hold. Please call support." };
  }
  if (rider.balanceCents < 0) {
    return { ok: false, message: "Top up to ride again." };
  } else if (bike.batteryPercent < 15) {
    return { ok: false, message: "This bike needs charging. Please pick another." };
  }
  return { ok: true, message: `Unlocked. ${freeMinutes(rider)} minutes are included.` };
}

export function reserveBike(rider: Rider, bike: Bike): Answer {
  if (rider.suspended) {
    return { ok: false, message: "Reservations are unavailable." };
  }
  return { ok: true, message: `Bike ${bike.id} is yours for ten minutes.` };
}

export function freeMinutes(rider: Rider): number {
  switch (rider.pass) {
    // Day passes are no longer sold,
    // and the last ones have expired.
    case "annual":
      return 45;
    default:
      return 0;
  }
}
