"""Uber Direct as its OpenAPI file describes it, refusals included. No courier ever comes."""

import json
import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

Json = dict[str, Any]

STATUSES = ("pending", "pickup", "pickup_complete", "dropoff", "delivered")
_QUOTE_LIFE, _KEY_LIFE, _TOKEN_LIFE = timedelta(minutes=15), timedelta(minutes=60), timedelta(30)
_SIZES = ("small", "medium", "large", "xlarge")
_ENDS = ("pickup", "dropoff")
_PAGE = 20


class RefusalError(Exception):
    def __init__(self, status: int, code: str, **metadata: str) -> None:
        super().__init__(code)
        self.status = status
        self.body = {"kind": "error", "code": code, "message": code.replace("_", " "), "metadata": metadata or None}


@dataclass
class SandboxUber:
    client_id: str = "sandbox-client"
    client_secret: str = field(default_factory=lambda: secrets.token_hex(8))
    customer_id: str = "sandbox-customer"
    fee: int = 899  # hundredths
    pace: timedelta | None = None  # between a delivery's statuses. Without one, they are set from outside
    clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    tokens: list[str] = field(default_factory=list)
    deliveries: list[Json] = field(default_factory=list)
    _quotes: dict[str, tuple[Json, list[Json]]] = field(default_factory=dict)
    _keys: dict[str, Json] = field(default_factory=dict)

    def grant(self, form: dict[str, str]) -> Json:
        if (form.get("client_id"), form.get("client_secret")) != (self.client_id, self.client_secret):
            raise RefusalError(401, "invalid_client")
        if (form.get("grant_type"), form.get("scope")) != ("client_credentials", "eats.deliveries"):
            raise RefusalError(400, "invalid_scope")
        self.tokens.append(secrets.token_urlsafe(24))
        return {"access_token": self.tokens[-1], "token_type": "Bearer", "expires_in": _TOKEN_LIFE.total_seconds()}

    def answer(self, method: str, path: str, token: str, values: Json) -> Json:
        if token not in self.tokens:
            raise RefusalError(401, "unauthorized")
        self._move_couriers()
        match method, path.removeprefix(f"/v1/customers/{self.customer_id}/").split("/"):
            case "POST", ["delivery_quotes"]:
                return self._quote(values)
            case "POST", ["deliveries"]:
                return self._create(values)
            case "GET", ["deliveries"]:
                start = int(values.get("offset", 0))
                more = f"{path}?offset={start + _PAGE}" if self.deliveries[start + _PAGE :] else None
                return {"object": "list", "data": self.deliveries[start : start + _PAGE], "next_href": more}
            case "GET", ["deliveries", delivery_id]:
                return self._delivery(delivery_id)
            case "POST", ["deliveries", delivery_id, "cancel"]:
                if (delivery := self._delivery(delivery_id))["status"] not in STATUSES[:2]:
                    raise RefusalError(400, "noncancelable_delivery")
                delivery["status"] = "canceled"
                return delivery
        raise RefusalError(404, "customer_not_found")

    def _quote(self, body: Json) -> Json:
        now, addresses = self.clock(), _addresses(body)
        quote = {
            "kind": "delivery_quote",
            "id": f"dqt_{secrets.token_hex(8)}",
            "fee": self.fee,
            "currency": "usd",
            "currency_type": "USD",
            "expires": (now + _QUOTE_LIFE).isoformat(),
            "dropoff_eta": (now + timedelta(minutes=45)).isoformat(),
        }
        self._quotes[str(quote["id"])] = quote, addresses
        return quote

    def _create(self, body: Json) -> Json:
        now, addresses, key = self.clock(), _addresses(body), body.get("idempotency_key")
        _check_delivery(body)
        if (earlier := self._keys.get(key or "")) and now - datetime.fromisoformat(earlier["created"]) < _KEY_LIFE:
            raise RefusalError(409, "duplicate_delivery", delivery_id=earlier["id"])
        quote, quoted = self._quotes.get(body.get("quote_id") or self._quote(body)["id"], ({}, []))
        if quoted != addresses:
            raise RefusalError(400, "invalid_params")
        if any(each["quote_id"] == quote["id"] for each in self.deliveries):
            raise RefusalError(400, "used_quote")
        if now >= datetime.fromisoformat(quote["expires"]):
            raise RefusalError(400, "expired_quote")
        delivery_id = f"del_{secrets.token_hex(8)}"
        delivery = {
            "kind": "delivery",
            "id": delivery_id,
            "quote_id": quote["id"],
            "external_id": body.get("external_id"),
            "status": STATUSES[0],
            "fee": quote["fee"],
            "currency": "usd",
            "live_mode": False,
            "created": now.isoformat(),
            "tracking_url": f"https://courier.example/track/{delivery_id}",
            "manifest": {"reference": body.get("manifest_reference")},
        }
        self.deliveries.append(delivery)
        if key:
            self._keys[key] = delivery
        return delivery

    def _delivery(self, delivery_id: str) -> Json:
        if not (found := next((each for each in self.deliveries if each["id"] == delivery_id), None)):
            raise RefusalError(404, "delivery_not_found")
        return found

    def _move_couriers(self) -> None:
        for delivery in self.deliveries:
            if self.pace and delivery["status"] in STATUSES:
                steps = (self.clock() - datetime.fromisoformat(delivery["created"])) // self.pace
                delivery["status"] = STATUSES[min(steps, len(STATUSES) - 1)]


def _addresses(body: Json) -> list[Json]:
    """Its couriers stay within a state."""
    try:
        start, end = addresses = [json.loads(body[f"{each}_address"]) for each in _ENDS]
        is_whole = all(
            isinstance(each["street_address"], list) and each["city"] and each["zip_code"] for each in addresses
        )
        is_near = (start["country"], start["state"]) == (end["country"], end["state"])
    except (KeyError, TypeError, ValueError):
        raise RefusalError(400, "invalid_params") from None
    if not is_whole:
        raise RefusalError(400, "unknown_location")
    if not is_near:
        raise RefusalError(400, "address_undeliverable")
    return addresses


def _check_delivery(body: Json) -> None:
    items = body.get("manifest_items") or [{}]
    has_items = all(each.get("name") and each.get("quantity") and each.get("size") in _SIZES for each in items)
    has_phones = all(re.fullmatch(r"\+\d{8,15}", body.get(f"{each}_phone_number", "")) for each in _ENDS)
    if not (has_items and has_phones and all(body.get(f"{each}_name") for each in _ENDS)):
        raise RefusalError(400, "invalid_params")
