variable "name" {
  description = "Names the resources."
  type        = string
  default     = "limno"
}

variable "subnet_id" {
  description = "A subnet with a route to an internet gateway."
  type        = string
}

variable "repository" {
  description = "An https URL from which git can clone limno without logging in."
  type        = string
  validation {
    condition     = can(regex("^https://[A-Za-z0-9._~:/-]+$", var.repository))
    error_message = "Give an https URL with no user, token or query: it goes into the instance's user data."
  }
}

variable "revision" {
  description = "The branch, tag or commit to build."
  type        = string
  default     = "main"
  validation {
    condition     = can(regex("^[A-Za-z0-9][A-Za-z0-9._/-]*$", var.revision))
    error_message = "Give the name of a branch, tag or commit."
  }
}

variable "domain" {
  description = "A host name that you will point at the address, for the certificate."
  type        = string
  default     = ""
  validation {
    condition     = can(regex("^[A-Za-z0-9.-]*$", var.domain))
    error_message = "Give a host name, such as water.example.org."
  }
}

variable "sensor_cidrs" {
  description = "The networks that may reach MQTT (8883) and limno (8086). None by default."
  type        = list(string)
  default     = []
}

variable "viewer_cidrs" {
  description = "The networks that may reach Grafana (3000) and limno (8086). None by default."
  type        = list(string)
  default     = []
}

variable "allow_the_world" {
  description = "Allows a network wider than a /8, as sensors on mobile networks may need."
  type        = bool
  default     = false
  validation {
    condition     = var.allow_the_world || alltrue([for cidr in concat(var.sensor_cidrs, var.viewer_cidrs) : try(tonumber(split("/", cidr)[1]) >= 8, false)])
    error_message = "Each network must be a CIDR block of /8 or narrower, unless allow_the_world is true."
  }
}

variable "instance_type" {
  description = "An x86-64 type. Building limno on it takes 8 GB."
  type        = string
  default     = "t3.large"
}

variable "volume_gb" {
  description = "The size of the volume for the data and the secrets."
  type        = number
  default     = 100
}

variable "kms_key_arn" {
  description = "The key for both volumes, or null for the account's default."
  type        = string
  default     = null
}

variable "backups_kept" {
  description = "How many daily snapshots of the volume to keep."
  type        = number
  default     = 30
}
