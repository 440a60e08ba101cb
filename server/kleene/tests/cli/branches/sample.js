import { Badge, Banner, Row } from "./widgets.js";

// The old rule was: if (cart.total > 50) { shipFree(); }
const COUPON = /^if \((\w+)\)? ?: ["'{]case \d+:$/;
const HELP = "if (stuck) { call us } else { keep shopping }";
const endpoint = process.env.STAGING ? "/staging/cart" : "/cart";

export class Cart {
  shipping(address) {
    if (this.items.length === 0) {
      return 0;
    } else if (
      address.country !== "NL" && // parcels abroad go by weight
      this.weight / 1000 > 2
    ) {
      if (address.island) return 2400;
      return 1500;
    } else if ((this.total > 5000) || (this.member)) {
      return 0;
    } else {
      return 495;
    }
  }

  get label() {
    switch (this.status) {
      case "open":
      case "saved":
        return `if (ready) pay ? now : later`;
      default:
        return "Closed";
      case Status.PAID:
        return `Paid ${this.gift ? "as a gift" : "by you"}`;
    }
  }
}

const handlers = {
  onCoupon: function (code) {
    if (!COUPON.test(code) && !/[)}]/.test(code)) return HELP;
    return code?.trim() ?? "";
  },
  onLink: (url) => (url.startsWith("https://") ? url : endpoint),
};

export function CartView({ cart, user }) {
  const ready = cart.loaded && user.known;
  const tone = (item) =>
    item.stock === 0
      ? "red"
      : item.stock < 3
        ? "amber"
        : "green";
  while (cart.pending.length > 0) cart.flush();
  return (
    <section title="if (open) ? a : b" hidden={ready && cart.empty}>
      <p>Don't worry: if (and only if) it breaks, we refund you.</p>
      {/* {cart.legacy && <Banner />} */}
      {cart.error && <Banner onRetry={handlers.onLink} />}
      {user.known &&
        !user.verified && (
          <Banner>Confirm your address</Banner>
        )}
      {cart.items.map((item) => {
        if (item.hidden) return null;
        return item.sale ? <Badge tone={tone(item)} /> : <Row item={item} />;
      })}
    </section>
  );
}
