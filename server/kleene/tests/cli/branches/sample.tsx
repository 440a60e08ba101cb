import { Component, useEffect, useState } from "react";
import { Alert, Seat, Spinner } from "./parts";
import type { Booking, Show } from "./types";

type Picked<T> = T extends { seats: infer S } ? S : never;
const ROW = /^(if|case)? ?<[A-Z]>: \d+$/;

const first = <T,>(items: T[]): T | null => (items.length > 0 ? items[0] : null);

export const SeatPicker = ({ show, booking }: { show: Show; booking?: Booking }) => {
  const [seats, setSeats] = useState<Picked<Booking>>([]);

  useEffect(() => {
    if (booking?.seats) setSeats(booking.seats);
  }, [booking]);

  const toggle = (id: string): void => {
    if (seats.includes(id)) {
      setSeats(seats.filter((seat) => seat !== id));
    } else if (
      seats.length < show.limit &&
      // if (staff) any row would do
      ROW.test(id)
    ) {
      if (!show.locked) setSeats([...seats, id]);
    } else if (id === "if (none)") {
      setSeats([]);
    }
  };

  return (
    <div className={`picker ${show.locked ? "dim" : "lit"} a ? b : c`}>
      <h2>Café seats: what's free? Ask: if (unsure) we'll choose.</h2>
      {/* show.preview ? <Alert /> : null */}
      {show.soldOut && <Alert>Sold out</Alert>}
      {(show.late || show.moved) && (
        <>
          <Alert>Check the time</Alert>
          {seats.length > 0 && <Seat id={first(seats)!} />}
        </>
      )}
      {show.seats.map((seat) =>
        seat.taken ? null : <Seat key={seat.id} id={seat.id} onPick={toggle} />,
      )}
      <button disabled={show.locked && !booking}>Book</button>
    </div>
  );
};

export class Payment extends Component<{ booking: Booking }> {
  render() {
    const { booking } = this.props;
    switch (booking.stage) {
      case "held":
      case "charging":
        return <Spinner />;
      case "failed":
        return booking.attempts >= 3 &&
          !booking.voucher ? (
          <Alert>Try another card</Alert>
        ) : (
          <Alert>Try again</Alert>
        );
      default:
        return null;
    }
  }
}
